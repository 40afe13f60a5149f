"""The conditional random field: weighted features of each word and its neighbours."""
