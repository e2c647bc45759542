// How many relationships each link run still has.
MATCH ()-[link:SIMILAR_TO {job: 'link'}]->()
WITH link.run AS run, count(*) AS links
RETURN collect([run, links]) AS counts
