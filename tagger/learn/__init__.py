"""The linear learner that the CRF, FEATS, lemmas and the learned tokenizer share.

templates.py   turns named attributes of nearby words into 64-bit feature keys
weights.py     finds each key's row of weights, and adds rows up into scores
optimizer.py   trains the weights by AdaGrad, with feature dropout

Each user supplies its own attributes and loss, and the constants that its saved keys depend on.
"""
