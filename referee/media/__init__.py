"""Pictures in and out: cameras, videos, photos, recordings and marked pictures."""
