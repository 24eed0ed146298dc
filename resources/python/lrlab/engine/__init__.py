"""The engine protocol, over a model that the user wrote."""
