import zipfile


def drop(home, name, **errors):
    """Put a zip into `inbox/cec2022/`, with one run of each algorithm on F1."""
    (path := home.inbox / "cec2022" / name).parent.mkdir(exist_ok=True)
    lines = "".join(f"{algorithm},1,10,1,{error}\n" for algorithm, error in errors.items())
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("table.csv", f"algorithm,function,dimension,run,error\n{lines}")
    return path
