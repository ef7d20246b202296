exception Gave_up
exception Clash of string

let rooms = [| 20; 35; 50; 80 |]
let periods = 4

let check (request : Request.t) period room booked =
  if rooms.(room) < request.seats then raise (Clash "too small");
  booked |> List.iter (fun ((other : Request.t), p, r) ->
      if p = period then
        if r = room then raise (Clash other.course)
        else if other.teacher = request.teacher then raise (Clash "teacher"))

let solve ~effort requests =
  let attempts = ref 0 in
  let rec place booked = function
    | [] -> booked
    | request :: rest ->
      let rec attempt slot =
        if slot = periods * Array.length rooms then raise Not_found;
        incr attempts;
        if !attempts > effort then raise Gave_up;
        let period = slot mod periods and room = slot / periods in
        match check request period room booked with
        | exception Clash _ -> attempt (slot + 1)
        | () -> ( try place ((request, period, room) :: booked) rest with Not_found -> attempt (slot + 1))
      in
      attempt 0
  in
  place [] requests
