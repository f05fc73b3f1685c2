"""The marking screen: what it shows and saves, and the server that it talks to."""
