"""What runs on a platform's own machine. Whatever it imports is copied into the bundles."""
