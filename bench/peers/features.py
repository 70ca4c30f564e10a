"""The scikit-learn pipeline for text that several peers share."""

from collections.abc import Sequence
from typing import Any

from scipy.sparse import hstack
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

Matrix = Any
TOPICS = 50


class TextFeatures:
    """A text's TF-IDF weights, followed by its LSA topics."""

    def fit_transform(self, texts: Sequence[str]) -> Matrix:
        """Learn the words and topics of these texts, and give their features."""
        self.words = TfidfVectorizer(binary=True, token_pattern=r"\w+")
        self.topics = TruncatedSVD(TOPICS, random_state=0)
        weights = self.words.fit_transform(texts)
        return hstack([weights, normalize(self.topics.fit_transform(weights))], format="csr")

    def transform(self, texts: Sequence[str]) -> Matrix:
        """Give the features of other texts."""
        weights = self.words.transform(texts)
        return hstack([weights, normalize(self.topics.transform(weights))], format="csr")


def topics_in(features: Matrix) -> Matrix:
    """Give the dense part of some texts' features, in which clusters are sought."""
    return features[:, -TOPICS:].toarray()


def text_model() -> LogisticRegression:
    """Make the classifier for those features."""
    return LogisticRegression(C=10, class_weight="balanced", max_iter=50)
