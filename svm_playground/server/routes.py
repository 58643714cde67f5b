"""What the app adds to Streamlit's server."""

from starlette.middleware import Middleware

from svm_playground.server import assets, cookie, preview_route, visits

ROUTES = [assets.ROUTE, preview_route.ROUTE, visits.ROUTE]
MIDDLEWARE = [Middleware(cookie.middleware)]
