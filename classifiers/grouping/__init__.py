"""The parts of story grouping: what is kept of an article, how two are compared, and how groups are linked."""
