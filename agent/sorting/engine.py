"""The parts of sorting that one process holds."""

from agent.settings import Settings
from agent.sorting.corpus import Corpus
from agent.sorting.intake import Intake
from agent.sorting.router import Router
from agent.sorting.trainer import Trainer
from agent.store.database import Database


class Engine:
    def __init__(self, db: Database, settings: Settings) -> None:
        self.corpus = Corpus(db, settings.encoder)
        self._settings = settings
        self.forget()

    def forget(self) -> None:
        """Drop the models and stories held in memory. They are read from the store again when needed."""
        self.corpus.forget()
        self.intake = Intake(self.corpus)
        self.trainer = Trainer(self.corpus, self._settings)
        self.router = Router(self.trainer)
