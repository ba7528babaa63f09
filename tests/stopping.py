from kmeans_gui.progress import Token


class StopsAfter(Token):
    """Asks to stop after so many checks, wherever in the job that falls."""

    def __init__(self, checks):
        super().__init__()
        self.left = checks

    def check(self):
        self.left -= 1
        self.cancelled = self.left < 0
        super().check()
