"""From data sets to splits, from trials to one tidy frame, and from that frame to verdicts."""

from lazy_loader import attach

__getattr__, __dir__, __all__ = attach(
    __name__,
    submod_attrs={
        "notebook": ["Study"],
        "scoring": ["label_scores", "scores"],
        "splits": ["by_split"],
        "verdicts": ["claim", "compare", "compare_times"],
    },
)
