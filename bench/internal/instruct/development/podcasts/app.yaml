name: podcast player
root: {episodes: "[]Episode", shows: "[]Show", playlists: "[]Playlist", volume: int}
entities:
  Show: {title: string, host: string, genre: Genre, subscribed: bool, playbackSpeed: float}
  Episode: {title: string, show: Show, durationMinutes: int, played: bool, downloaded: bool, rating: int, sizeMb: int}
  Playlist: {name: string, episodes: "[]Episode"}
enums:
  Genre: [NEWS, COMEDY, TRUE_CRIME, SCIENCE]
methods:
  - {name: playEpisode, phrases: [play, listen to], params: [Episode]}
  - {name: downloadEpisodes, phrases: [download], params: ["[]Episode"]}
  - {name: deleteDownloads, phrases: [delete download, free up], params: ["[]Episode"]}
  - {name: markAsPlayed, phrases: [mark as played], params: ["[]Episode"]}
  - {name: rateEpisode, phrases: [rate, give stars], params: [Episode, int]}
  - {name: addToPlaylist, phrases: [add to playlist], params: ["[]Episode", Playlist]}
  - {name: removeFromPlaylist, phrases: [remove from playlist], params: ["[]Episode", Playlist]}
  - {name: createPlaylist, phrases: [create a playlist, new playlist], params: [string]}
  - {name: deletePlaylist, phrases: [delete playlist], params: [Playlist]}
  - {name: unsubscribe, phrases: [unsubscribe from, unfollow], params: ["[]Show"]}
  - {name: setSpeed, phrases: [playback speed], params: [Show, float]}
  - {name: setVolume, phrases: [volume], params: [int]}
