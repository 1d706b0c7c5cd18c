"""`.permlint.yaml`, what it extends, and the presets."""
