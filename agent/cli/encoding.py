"""What the commands that work on files share: the encoder, and records turned into documents."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from agent.cli.call import Call

if TYPE_CHECKING:
    from agent.labelled import Record
    from classifiers.documents import Documents
    from classifiers.features.encoder import Encoder


def load_encoder(call: Call) -> "Encoder | None":
    """Return the encoder of the settings or, having said why there is none, None."""
    from classifiers.features.encoder import Encoder, EncoderUnavailable

    try:
        return Encoder.load(call.settings.encoder)
    except EncoderUnavailable as error:
        call.note(f"{error} Carrying on with words alone, which works less well.")
        return None


def documents(call: Call, records: "Sequence[Record]", encoder: "Encoder | None") -> "Documents":
    """Encode the records, behind a progress bar."""
    from classifiers.documents import Documents, document_text

    ids = [str(record.id) for record in records]
    texts = [document_text(record.title, record.text) for record in records]
    if encoder is None:
        return Documents(ids, texts, None)
    with call.progress("Reading articles") as advance:
        return Documents(ids, texts, encoder.encode(texts, advance))
