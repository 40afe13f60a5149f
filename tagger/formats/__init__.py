"""Readers and writers, in a folder for each job. The files beside the folders serve all three."""
