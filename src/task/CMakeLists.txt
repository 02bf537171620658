target_sources(tactus PRIVATE
)
