"""What every part of the driver may import. It imports none of them."""
