"""A paper's comparison section: a LaTeX document, its tables and figures, and a workbook."""
