"""The Khatri-Rao product, its scree and the joint clusters."""
