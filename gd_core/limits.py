"""How much work one run may ask for."""

from gd_core.errors import InputError

MAX_DEGREE = 10
MAX_FEATURES = 50  # after powers
MAX_STEPS = 1_000_000
MAX_LOOP_STEPS = 100_000  # adaptive rules and mini-batches go one step at a time
MAX_HISTORY = 2_000_000  # steps × parameters; keeps one run under about 100 MB
MAX_BATCH_WORK = 1_000_000_000  # steps × rows in a batch × parameters


def require_few_features(columns: int, degree: int) -> None:
    if columns * degree <= MAX_FEATURES:
        return
    fits = f"{MAX_FEATURES // degree} x columns"
    if columns <= MAX_FEATURES:
        fits += f", or degree {MAX_FEATURES // columns}"
    raise InputError(
        f"{columns} x columns at degree {degree} make {columns * degree} features, and the limit "
        f"is {MAX_FEATURES}. What would fit: {fits}."
    )


def most_steps(parameters: int, *, looped: bool, batch_rows: int = 1) -> tuple[int, str]:
    """The longest run allowed, and the reason in words."""
    bounds = [(MAX_HISTORY // parameters, f"{parameters} parameters")]
    if looped:
        bounds.append((MAX_LOOP_STEPS, "an adaptive optimizer or mini-batches"))
        bounds.append((MAX_BATCH_WORK // (batch_rows * parameters), "batches this large"))
    return min(bounds)
