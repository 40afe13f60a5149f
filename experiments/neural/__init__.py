"""The accuracy and the speed of the neural method, and how well it teaches a CRF."""
