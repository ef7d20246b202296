val sort_by : ('a -> 'key) -> 'a list -> 'a list
val distinct : ('a -> 'key) -> 'a list -> int
val median : 'a list -> 'a
val extremes : 'a list -> 'a * 'a
