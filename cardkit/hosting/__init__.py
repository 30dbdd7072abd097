"""Starting Voila and JupyterLab on the notebooks."""
