"""FEATS. Begin with predictor.py; scoring.py explains how a bundle of features is chosen."""
