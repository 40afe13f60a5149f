"""A script for each published table or application, on the public API only."""
