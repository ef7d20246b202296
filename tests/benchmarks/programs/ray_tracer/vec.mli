type t

val make : float -> float -> float -> t
val zero : t
val add : t -> t -> t
val sub : t -> t -> t
val scale : float -> t -> t
val dot : t -> t -> float
val normalise : t -> t
val luminance : t -> float
