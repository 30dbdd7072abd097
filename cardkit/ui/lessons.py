def lesson_links() -> dict[str, str]:
    return {}
