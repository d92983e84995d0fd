"""The facecore dashboard: `streamlit run app.py`."""

from facecore.ui import navigation

navigation.run()
