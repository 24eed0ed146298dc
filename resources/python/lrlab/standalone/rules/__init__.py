"""The optimizers that torch.optim lacks, each in a file. Their defaults are those of the registry."""
