"""What the readers and writers of XML share: the parser, the running text and its tags."""
