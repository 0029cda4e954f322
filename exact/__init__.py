"""An exact engine for imprecise probability."""
