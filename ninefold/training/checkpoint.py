"""The state of a run, kept beside its network so that `--resume` can go on from the last round."""

import io
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

import torch

from cython_core.weights import Array
from engine.errors import InputError
from ninefold.files.whole import write_file
from ninefold.training.kinds import model_of
from ninefold.training.learner import Learner, is_matrix, new_model
from ninefold.training.lineage import Lineage

FORMAT, VERSION = "ninefold-training", 2
CURE = "begin again from the network, with --start and --overwrite"


class TrainingPlan(NamedTuple):
    kind: str
    specs: list[str]
    suits: list[str]
    """The specs that the file names; none means any."""
    seconds: float
    nodes: int
    seed: int
    rate: float


@dataclass
class Progress:
    seconds: float = 0
    rounds: int = 0
    samples: int = 0
    fitting_seconds: float = 0
    """Of processor time."""
    gated: float = 0
    """The `seconds` of the last candidate that was matched."""
    snapshots: list[tuple[float, bytes]] = field(default_factory=list)
    """Some candidates' files, each with the seconds at which it was made."""


class Checkpoint(NamedTuple):
    plan: TrainingPlan
    progress: Progress
    parent: Lineage
    learner: Learner

    def write(self, path: Path) -> None:
        learner = self.learner
        learner.check_finite()
        state = {"format": FORMAT, "version": VERSION, "plan": self.plan._asdict(), "progress": asdict(self.progress)}
        state |= {"parent": asdict(self.parent), "moments": learner.moments(), "steps": learner.steps}
        state |= {"model": learner.model.state_dict(), "average": learner.average.state_dict()}
        torch.save(state, stream := io.BytesIO())
        write_file(path, stream.getvalue(), alone=True)

    @classmethod
    def read(cls, path: Path, device: torch.device) -> "Checkpoint":
        state = load_whole(path)
        if state.get("format") != FORMAT or state.get("version") not in (1, VERSION):
            raise InputError(f"{path} is not a training state of version 1 or {VERSION}, which this release reads")
        try:
            state = from_version_1(state) if state["version"] == 1 else state
            plan, progress = TrainingPlan(**state["plan"]), Progress(**state["progress"])
            model, average = (new_model(plan.kind, arrays_of(state[name])) for name in ("model", "average"))
            learner = Learner(model, device, plan.seed + progress.rounds)
            learner.restore(average, state["moments"], int(state["steps"]))
            run, is_finite = cls(plan, progress, Lineage(**state["parent"]), learner), learner.is_finite()
        except (LookupError, TypeError, ValueError, AttributeError):
            raise InputError(f"{path} is damaged: {CURE}") from None
        except RuntimeError as error:  # as from a GPU that is full or has failed
            cause = str(error).partition("\n")[0]
            raise InputError(f"{path} is whole, but PyTorch cannot resume from it just now: {cause}") from None
        if not is_finite:
            raise InputError(f"{path} has a weight that is not finite: {CURE}")
        return run


def arrays_of(tensors: dict[str, torch.Tensor]) -> dict[str, Array]:
    return {name: Array("F32", tuple(each.shape), each.numpy().tobytes()) for name, each in tensors.items()}


def from_version_1(state: dict[str, Any]) -> dict[str, Any]:
    """It had no corpus and no average, and listed the moments by each optimiser's order of the parameters."""
    learner, progress = state["learner"], state["progress"]
    names = [[name for name, each in learner["model"].items() if is_matrix(each) == kind] for kind in (True, False)]
    moments = {
        order[number]: each
        for order, optimiser in zip(names, learner["optimisers"], strict=True)
        for number, each in optimiser["state"].items()
    }
    return {
        "plan": state["plan"] | {"rate": model_of(state["plan"]["kind"]).rate},
        "progress": {name: progress[name] for name in ("seconds", "rounds", "snapshots")},
        "parent": {},
        "moments": moments,
        "steps": learner["steps"],
        "model": learner["model"],
        "average": learner["model"],
    }


def load_whole(path: Path) -> dict[str, Any]:
    """PyTorch's file is a ZIP archive, with checksums that it writes and does not read."""
    with path.open("rb") as file:
        try:
            if ZipFile(file).testzip() is None:
                file.seek(0)
                return dict(torch.load(file, map_location="cpu", weights_only=True))  # which runs no code
        except MemoryError:
            raise InputError(f"there is not enough memory to read {path}") from None
        except Exception:  # neither library has one class for a damaged file
            pass
    raise InputError(f"{path} is damaged, or is no training state: {CURE}")
