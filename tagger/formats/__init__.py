"""Readers and writers of files.

`corpora` reads tagged corpora, `inputs` reads what is to be tagged, and `outputs` writes the
result. The `xml` folder and the modules beside these folders serve all three.
"""
