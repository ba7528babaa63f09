"""Charts that paint themselves, and the scrolling page that holds them."""
