"""The single classifiers, one algorithm a file, all with the interface of `base.Classifier`."""
