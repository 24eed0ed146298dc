"""The optimizers of a design, made of those in torch.optim and `lrlab.standalone.rules`."""
