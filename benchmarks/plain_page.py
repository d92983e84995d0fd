"""The peer of our pages: a cached Streamlit page with one slider and one picture, as it comes."""

import numpy as np
import streamlit as st
from sklearn.decomposition import PCA

from facecore.data.bundled import bundled


@st.cache_resource
def fitted() -> tuple[PCA, np.ndarray]:
    model = PCA(100).fit(bundled().vectors)
    return model, model.transform(bundled().vectors[:1])


model, weights = fitted()
count = st.slider("Components", 1, 100, 50)
face = model.inverse_transform(weights * (np.arange(100) < count))
st.image(face.reshape(112, 92).clip(0, 255).astype(np.uint8), alt="The face")
