"""The native dialect: a superset of UGI."""
