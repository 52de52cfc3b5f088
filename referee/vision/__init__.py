"""Finds cards, reads them and sees arms."""
