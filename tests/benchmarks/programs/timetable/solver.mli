exception Gave_up

(** The period and room of each request. Raises [Not_found] if there is no
    timetable and [Gave_up] after [effort] attempts. *)
val solve : effort:int -> Request.t list -> (Request.t * int * int) list
