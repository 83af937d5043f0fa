site_name: gbhlfd
site_dir: build/site
# So that the pages can be opened as files.
use_directory_urls: false
exclude_docs: |
  hooks.py
  __pycache__/
hooks: [docs/hooks.py]

theme:
  name: readthedocs
  highlightjs: false

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.highlight: {noclasses: true}
  - pymdownx.superfences

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            merge_init_into_class: true
            show_bases: false
            show_root_heading: true
            show_source: false

nav:
  - Overview: index.md
  - Getting started:
      - install.md
      - Recordings to time budgets: tutorial-budgets.md
      - An alarm and a C++ program: tutorial-alarm.md
      - glossary.md
  - Guides:
      - filming.md
      - labelling.md
      - reading-the-report.md
      - poor-accuracy.md
      - presets.md
  - Input:
      - video.md
      - live.md
      - labels.md
      - sheets.md
      - annotation-tools.md
  - Tasks:
      - commands.md
      - python.md
      - projects.md
      - review.md
      - timelines.md
      - regions.md
      - appearance.md
      - alarms.md
      - jobs.md
      - embedding.md
  - Results:
      - outputs.md
      - time-budgets.md
      - evaluation.md
  - How it works:
      - subject.md
      - light.md
      - stages.md
      - papers.md
      - benchmarks.md
      - architecture.md
      - extending.md
  - Reference:
      - command-reference.md
      - python-reference.md
      - recipes.md
      - model-file.md
      - project-folder.md
      - changelog.md
