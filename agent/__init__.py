"""The newsieve daemon: crawler, store, service layer, web pages and command line."""

import os

# Models are fitted beside the encoder and one another. The thread pools of BLAS and OpenMP spin while they wait,
# which on busy cores makes a fit tens of times slower. They read these variables when they are first loaded.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
