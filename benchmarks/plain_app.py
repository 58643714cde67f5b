"""The peer of the interface benchmarks: the same picture, as a tutorial would write it."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from sklearn.datasets import make_moons
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

C = st.slider("C", 0.1, 100.0, 10.0)
X, y = make_moons(200, noise=0.15, random_state=42)
X = StandardScaler().fit_transform(X)
model = SVC(C=C, gamma=1.0).fit(X, y)

xs, ys = (np.linspace(X[:, k].min() - 0.5, X[:, k].max() + 0.5, 200) for k in range(2))
values = model.decision_function(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
figure = go.Figure(go.Contour(x=xs, y=ys, z=values.reshape(200, 200)))
figure.add_scatter(x=X[:, 0], y=X[:, 1], mode="markers", marker_color=y)
st.plotly_chart(figure)
