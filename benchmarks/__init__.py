"""The public interface, timed beside its exact peers: `python -m benchmarks [TOPIC]...`."""
