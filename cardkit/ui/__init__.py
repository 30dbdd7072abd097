"""The table widget, its boards, forms and lobby."""
