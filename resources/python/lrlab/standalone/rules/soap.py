"""SOAP."""

from typing import Any, ClassVar

import torch

from lrlab.standalone.rule import Rule, Update, zeros_for


class SOAP(Rule):
    """Adam in the eigenvectors of the gradients' covariance on each side of a matrix (arXiv:2409.11321)."""

    DEFAULTS: ClassVar = {
        "lr": 3e-3,
        "betas": (0.95, 0.95),
        "eps": 1e-8,
        "weight_decay": 0.01,
        "shampoo_beta": None,
        "precondition_frequency": 10,
        "max_precondition_dim": 10_000,
    }

    def first_state(self, weights: torch.Tensor, group: dict[str, Any]) -> dict[str, Any]:
        state = zeros_for(weights, "mean", "square") | {"step": 0}
        for side, length in enumerate(weights.shape if weights.ndim > 1 else ()):
            if length <= group["max_precondition_dim"]:
                basis = torch.eye(length, dtype=weights.dtype, device=weights.device)
                state |= {f"covariance_{side}": torch.zeros_like(basis), f"basis_{side}": basis}
        return state

    @staticmethod
    def rotated(values: torch.Tensor, state: dict[str, Any], back: bool = False) -> torch.Tensor:
        """Each turn takes the first dimension and puts it last."""
        for side in range(values.ndim):
            values = values.movedim(0, -1)
            if (basis := state.get(f"basis_{side}")) is not None:
                values = values @ (basis.T if back else basis)
        return values

    def update(self, one: Update) -> None:
        weights, gradient, state, group = one
        if hasattr(weights, "full_tensor"):
            raise ValueError("SOAP needs whole parameters, which FSDP splits; use DistributedDataParallel")
        (first, second), steps = group["betas"], state["step"]
        state["step"] += 1
        # The first gradient gives only the first basis.
        if steps:
            mean = self.rotated(state["mean"].lerp_(gradient, 1 - first), state)
            square = state["square"].lerp_(self.rotated(gradient, state).square(), 1 - second)
            along = self.rotated(mean / square.sqrt().add_(group["eps"]), state, back=True)
            weights.sub_(along, alpha=group["lr"] * (1 - second**steps) ** 0.5 / (1 - first**steps))
            weights.mul_(1 - group["lr"] * group["weight_decay"])
        keep = second if group["shampoo_beta"] is None else group["shampoo_beta"]
        for side in range(gradient.ndim):
            if (basis := state.get(f"basis_{side}")) is None:
                continue
            rows = gradient.transpose(0, side).flatten(1)
            covariance = state[f"covariance_{side}"].addmm_(rows, rows.T, beta=keep, alpha=1 - keep)
            if not steps:
                basis.copy_(torch.linalg.eigh(covariance.nan_to_num(0, 0, 0).double())[1].flip(1))
            elif steps % group["precondition_frequency"] == 0:
                # One step of power iteration. The squares follow the new order of the basis.
                product = covariance @ basis
                order = (basis * product).sum(0).argsort(stable=True, descending=True)
                state["square"] = state["square"].index_select(side, order)
                basis.copy_(torch.linalg.qr(product[:, order])[0])
