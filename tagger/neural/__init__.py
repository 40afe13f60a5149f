"""The method "neural": a frozen pretrained encoder, a small network on top of it, and a CRF.

Start at scorer.py. It imports torch and transformers only when it trains or tags, so a neural
model can be opened, described and saved without them.
"""
