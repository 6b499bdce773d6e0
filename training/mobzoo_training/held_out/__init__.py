"""The probe's tricks and the benchmark's populations. No trainer may import or name them."""
