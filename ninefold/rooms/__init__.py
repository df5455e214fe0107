"""Online rooms: `server` referees them over WebSocket, and `client` sits in one. docs/online.md has the messages."""
