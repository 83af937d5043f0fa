"""Learning: codebooks, classifiers and their calibration. The core runs what is learnt here.

SciPy and scikit-learn are imported late, so that they load while the jobs already decode.
"""
